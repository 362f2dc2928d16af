"""The page that people write first: one `go.Scatter` a curve, and no search at all.

Run as `python -m benchmarks.plain_page CURVES.npz`; it prints its address.
"""

import sys

import numpy as np
import plotly.graph_objects as go
import waitress
from dash import Dash, Input, Output, dcc, html


def plain_page(rows: np.ndarray) -> Dash:
    app = Dash(__name__, include_assets_files=False, update_title=None, enable_mcp=False)
    slider = dcc.Slider(2, 200, 1, value=100, marks=None, id="k", updatemode="drag")
    app.layout = html.Div([slider, dcc.Graph(id="curves")])

    @app.callback(Output("curves", "figure"), Input("k", "value"))
    def draw(k: int) -> go.Figure:
        traces = [go.Scatter(y=row, mode="lines") for row in rows[: k or 2]]
        return go.Figure(traces, {"showlegend": False})

    return app


if __name__ == "__main__":
    server = waitress.create_server(
        plain_page(np.load(sys.argv[1])["X"]).server, host="127.0.0.1", port=0
    )
    print(f"http://127.0.0.1:{server.effective_port}/", flush=True)
    server.run()
