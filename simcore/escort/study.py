"""The escort study, as the rest of the product sees it."""

from simcore.escort.controllers import Controller, Fast, LeastEnergy, Vme
from simcore.escort.model import EscortModel
from simcore.escort.results.answer import answer
from simcore.escort.results.exhibits import exhibits
from simcore.escort.results.metrics import METRICS
from simcore.escort.scenario import EscortScenario
from simcore.study import Glance, Study

STUDY = Study(
    kind="escort",
    label="Escort",
    question="Can a drone scout ahead of a ground vehicle and stay in sight, on how much energy?",
    scenario_type=EscortScenario,
    prepare=EscortModel,
    algorithm_base=Controller,
    algorithms={"fast": Fast, "vme": Vme, "least-energy": LeastEnergy},
    default_algorithms=("fast", "vme", "least-energy"),
    metrics=METRICS,
    answer=answer,
    glance=Glance(
        ("energy_j", "sight_pct", "covered_pct", "los_min_m", "soc_min_pct", "time_s"),
        "Height",
        lambda outcome: "" if outcome.metrics()["success"] else "The escort fails. A run says why.",
    ),
    exhibits=exhibits,
)
