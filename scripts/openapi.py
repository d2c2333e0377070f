"""Write docs/openapi.json from the routes: python -m scripts.openapi"""

import json

from coach.app import App
from coach.web.site import create_site
from scripts.environment import ROOT

if __name__ == "__main__":
    schema = create_site(App()).openapi()
    (ROOT / "docs/openapi.json").write_text(json.dumps(schema, indent=1) + "\n", encoding="utf-8")
