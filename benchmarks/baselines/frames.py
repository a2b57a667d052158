"""The regression page's opening view as it is usually made: one Plotly figure with frames."""

import numpy as np
import plotly.graph_objects as go
import streamlit as st
from plotly.subplots import make_subplots

presses = st.number_input("Rate", value=0)
rate = 0.1 * 1.12 ** -(presses % 2)

random = np.random.RandomState(666)
x = 2 * random.random_sample(100)
y = 3 * x + 4 + random.normal(size=100)
Z = np.column_stack([np.ones(100), (x - x.mean()) / x.std()])
path = [np.zeros(2)]
while np.abs(gradient := 2 / 100 * Z.T @ (Z @ path[-1] - y)).max() > 1e-6:
    path.append(path[-1] - rate * gradient)
path = np.array(path)
losses = ((path @ Z.T - y) ** 2).mean(axis=1)
ends = [x.argmin(), x.argmax()]


@st.cache_data
def backdrop():
    a, b = np.linspace(-2, 12, 100), np.linspace(-5, 8, 100)
    return a, b, ((a[None, :, None] + b[:, None, None] * Z[:, 1] - y) ** 2).mean(axis=2)


def moving(t):
    return [
        go.Scatter(x=x[ends], y=Z[ends] @ path[t]),
        go.Scatter(x=path[: t + 1, 0], y=path[: t + 1, 1]),
        go.Scatter(x=np.arange(t + 1), y=losses[: t + 1]),
    ]


a, b, J = backdrop()
figure = make_subplots(1, 3)
figure.add_trace(go.Scatter(x=x, y=y, mode="markers"), 1, 1)
figure.add_trace(go.Contour(x=a, y=b, z=J, showscale=False), 1, 2)
figure.add_traces(moving(len(path) - 1), rows=1, cols=[1, 2, 3])
figure.frames = [go.Frame(data=moving(t), traces=[2, 3, 4]) for t in range(len(path))]
play = {"type": "buttons", "buttons": [{"label": "Play", "method": "animate", "args": [None]}]}
figure.update_layout(title=f"run {presses}", updatemenus=[play], showlegend=False)
st.plotly_chart(figure, key="frames", config={"showSendToCloud": False})
