"""The corridor study, as the rest of the product sees it."""

from simcore.corridor.algorithms import Algorithm, LeastEnergy, Shortest
from simcore.corridor.model import CorridorModel
from simcore.corridor.results.answer import answer
from simcore.corridor.results.exhibits import exhibits
from simcore.corridor.results.exports import EXPORTS
from simcore.corridor.results.metrics import FLIGHTS, METRICS
from simcore.corridor.scenario import CorridorScenario
from simcore.study import Glance, Study

STUDY = Study(
    kind="corridor",
    label="Corridor",
    question="Can this aircraft fly from here to there, in this wind, with its reserve?",
    scenario_type=CorridorScenario,
    prepare=CorridorModel,
    algorithm_base=Algorithm,
    algorithms={"shortest": Shortest, "least-energy": LeastEnergy},
    default_algorithms=("shortest", "least-energy"),
    metrics=METRICS,
    answer=answer,
    glance=Glance(
        (
            "energy_kwh",
            "budget_used_j",
            "landing_soc_pct",
            "length_m",
            "time_s",
            "height_max_m",
            "clearance_min_m",
        ),
        "Height",
        lambda outcome: outcome.flight.reason,
    ),
    breakdowns=(FLIGHTS,),
    exhibits=exhibits,
    exports=EXPORTS,
)
