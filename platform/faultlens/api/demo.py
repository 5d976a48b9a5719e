"""The whole job on the built-in sample: two sweeps, a server, and one report over HTTP."""

import httpx

from faultlens.api.models import promote
from faultlens.api.serving import serve
from faultlens.api.training import tune
from faultlens.core.results import Analysis
from faultlens.distributed import cluster
from faultlens.models.checkpoints import locate
from faultlens.models.presets import MINILM
from faultlens.reports.progress import say
from faultlens.serving.guard import api_key

REPORT = (
    "The cooling water pump tripped during startup. "
    "The pump failed because corrosion had weakened the shaft seal. "
    "Mechanics replaced the seal to restore flow."
)
# Trials are kept short, so that several fit in each budget.
_SWEEPS = {"ner": ("150s", 6), "causal": ("110s", 3)}


def demo() -> Analysis:
    """Registers `demo-ner` and `demo-causal`, and returns their analysis of `REPORT`."""
    locate(MINILM)
    with cluster.connected("local"):
        for step, (task, (budget, epochs)) in enumerate(_SWEEPS.items(), 1):
            say(f"\n[{step}/3] Searching for the best {task} model, for at most {budget}.")
            outcome = tune(
                task,
                "sample",
                trials=4,
                budget=budget,
                encoder=MINILM,
                name=f"demo-{task}",
                settings={"epochs": epochs},
            )
            promote(outcome.best.ref)
        say("\n[3/3] Serving the winners.")
        with serve(ner="demo-ner", causal="demo-causal", port=0) as url:
            say(f"POST {url}/v1/analyze\n")
            headers = {"Authorization": f"Bearer {key}"} if (key := api_key()) else {}
            # A proxy named in the environment must not be handed a request for this machine.
            response = httpx.post(
                f"{url}/v1/analyze",
                json={"text": REPORT},
                headers=headers,
                timeout=60,
                trust_env=False,
            )
    return Analysis.model_validate_json(response.raise_for_status().content)
