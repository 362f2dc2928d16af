"""One HTML file that holds its figures, its tables and plotly itself, and needs no network."""

from dataclasses import dataclass, field

import pandas as pd
from jinja2 import Template
from markupsafe import Markup

from corrset.plots.spec import Spec
from corrset.plots.theme import css_variables

PAGE = Template(
    """<!DOCTYPE html>
<html lang="en" data-theme="{{ theme }}">
<head>
<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline';
    img-src data: blob:">
<title>{{ title }}</title>
<style>{{ colours }}
body { max-width: 62rem; margin: 2rem auto; padding: 0 1rem; background: var(--page);
  color: var(--text); font: 15px/1.45 var(--font) }
section { margin: 1rem 0; padding: 1rem; overflow-x: auto; border: 1px solid var(--border);
  border-radius: .6rem; background: var(--surface) }
h1 { font-size: 1.5rem } h2 { margin: 0 0 .6rem; font-size: 1rem } p, th { color: var(--muted) }
table { width: 100%; border: 0; border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .25rem .5rem; border: 0; border-bottom: 1px solid var(--grid); text-align: right }
</style>
</head>
<body>
<p>corrset · {{ title }}</p>
{% for line in headlines %}<h1>{{ line }}</h1>{% endfor %}
{% for name, content in parts %}<section><h2>{{ name }}</h2>{{ content }}</section>{% endfor %}
<section><h2>The data</h2><ul>{% for note in notes %}<li>{{ note }}</li>{% endfor %}</ul></section>
<section><h2>To reproduce this</h2><pre>{{ code }}</pre></section>
</body>
</html>""",
    autoescape=True,
)


@dataclass
class Report:
    """What a report holds. Figures and tables are listed by their headings."""

    title: str
    code: str
    headlines: list[str] = field(default_factory=list)
    figures: dict[str, Spec] = field(default_factory=dict)
    tables: dict[str, pd.DataFrame] = field(default_factory=dict)
    notes: list[object] = field(default_factory=list)

    def html(self, theme: str) -> str:
        import plotly.io

        config = {"displayModeBar": False, "showSendToCloud": False}
        parts = {
            name: plotly.io.to_html(
                figure, config, include_plotlyjs=place == 0, full_html=False, default_height="28rem"
            )
            for place, (name, figure) in enumerate(self.figures.items())
        }
        parts |= {
            name: table.to_html(index=False, na_rep="", float_format="{:.7g}".format)
            for name, table in self.tables.items()
        }
        # plotly and pandas have both escaped the text inside what they wrote.
        trusted = [(name, Markup(content)) for name, content in parts.items()]
        colours = Markup(css_variables())
        page: str = PAGE.render(vars(self), parts=trusted, theme=theme, colours=colours)
        return page
