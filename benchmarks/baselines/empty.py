"""The least that Streamlit can redraw."""

import streamlit as st

st.text(f"run {st.number_input('Rate', value=0)}")
