// Joins the player and the slider to Streamlit.
import { element } from "./dom.js";
import { Player } from "./player.js";
import { Slider } from "./slider.js";

// One edit is in flight at a time, and the newest of the rest waits: each edit cancels the rerun
// before it, so an unthrottled drag would never be drawn. The main player's next paint opens the
// gate, or else a timer does.
const PATIENCE_MS = 600;
const gate = { flying: null, waiting: null, timer: null, noReplay: null };

function release() {
  clearTimeout(gate.timer);
  const next = gate.waiting;
  gate.flying = gate.waiting = null;
  if (!next) return;
  gate.flying = performance.timeOrigin + performance.now();
  gate.noReplay = next.replay ? null : gate.flying;
  gate.timer = setTimeout(release, PATIENCE_MS);
  next.host.setStateValue("edit", { changes: next.changes, live: next.live, id: gate.flying });
}

function sender(host) {
  return (changes, live, replay = false) => {
    gate.waiting = { host, changes: { ...gate.waiting?.host === host && gate.waiting.changes, ...changes }, live, replay };
    if (!gate.flying) release();
  };
}

let plotlyLoaded;
function loadPlotly() {
  plotlyLoaded ??= new Promise((resolve, reject) => {
    const script = document.createElement("script");
    script.src = new URL("plotly.min.js", import.meta.url);
    script.onload = () => resolve(window.Plotly);
    script.onerror = reject;
    document.head.append(script);
  });
  return plotlyLoaded;
}

const hosts = new WeakMap();
function hostOf({ parentElement, setStateValue }) {
  if (!hosts.has(parentElement)) hosts.set(parentElement, {});
  return Object.assign(hosts.get(parentElement), { setStateValue });
}

function unmount(parent) {
  hosts.get(parent)?.widget?.remove();
  hosts.delete(parent);
}

// A scene comes as two elements, in either order: its large backdrops, which Streamlit does not
// send again while they stay the same, and all the rest.
const stages = new Map();
function stageOf(name) {
  if (!stages.has(name)) stages.set(name, { backdrops: {} });
  return stages.get(name);
}

export function backdrops({ data }) {
  const stage = stageOf(data.name);
  stage.backdrops = data.figures;
  stage.present?.();
}

export function player(component) {
  const { data, parentElement } = component;
  const [host, stage] = [hostOf(component), stageOf(data.name)];
  const present = async () => {
    const plotly = await loadPlotly();
    const figures = { ...stage.backdrops, ...data.figures };
    if (stage.present !== present || !data.digests.every((digest) => digest in figures)) return;
    host.widget ??= new Player(parentElement, plotly, sender(host));
    const answers = data.main && data.edit === gate.flying;
    const atEnd = data.edit === gate.noReplay && data.edit !== host.edit;
    // The server can start on the next edit while this one is being drawn.
    if (answers) release();
    await host.widget.show(data, figures, atEnd);
    host.edit = data.edit;
  };
  stage.present = present;
  present();
  return () => {
    if (stage.present === present) stage.present = null;
    unmount(parentElement);
  };
}

export function slider(component) {
  const host = hostOf(component);
  host.widget ??= new Slider(component.parentElement, sender(host));
  const isAhead = Boolean(gate.waiting) || Boolean(gate.flying && gate.flying !== component.data.edit);
  host.widget.show(component.data, isAhead);
  return () => unmount(component.parentElement);
}

export function frame({ data }) {
  const root = document.documentElement;
  root.lang = data.language;
  root.style.setProperty("--gd-browse", JSON.stringify(data.browse));
  root.classList.toggle("gd-projector", data.projector);
  if (!document.getElementById("gd-styles")) {
    const href = new URL("lab.css", import.meta.url);
    document.head.append(element("link", { id: "gd-styles", rel: "stylesheet", href }));
  }
  loadPlotly();
}
