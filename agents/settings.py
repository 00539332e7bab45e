"""Every choice that tells one learner from another."""

from typing import Annotated, Literal, NamedTuple

from pydantic import Field

from simcore.schema import Settings

Share = Annotated[float, Field(ge=0, le=1)]
Width = Annotated[int, Field(ge=1, le=1024)]


class Shape(NamedTuple):
    """What a policy reads and writes.

    With `slot_inputs`, the observation ends in one group of that many inputs for each action. A
    group describes a candidate and starts with 1 if there is one. The highest action picks it.
    """

    inputs: int
    actions: int
    slot_inputs: int = 0

    @property
    def shared_inputs(self) -> int:
        return self.inputs - self.actions * self.slot_inputs

    @property
    def network_inputs(self) -> int:
        """A slot is read beside the shared inputs and the mean of all slots."""
        return self.shared_inputs + 2 * self.slot_inputs


class LearnerSettings(Settings):
    """The defaults are plain DDPG. TD3, SAC and SAFE-DDPG each change a few."""

    steps: int = Field(200_000, ge=1, le=10**9, description="Environment steps in all.")
    environments: int = Field(8, ge=1, le=256, description="Each takes one step per update.")
    warm_up_steps: int = Field(5_000, ge=0, description="Collected before the first update.")
    evaluations: int = Field(20, ge=1, le=1000, description="Points on the training curve.")
    evaluation_episodes: int = Field(20, ge=1, le=10_000)
    evaluation_steps: int | None = Field(
        None,
        ge=1,
        description="Fewer episodes count, down to three, once they take this many steps.",
    )

    hidden: tuple[Width, ...] = Field((128, 128), min_length=1, max_length=8)
    activation: Literal["relu", "elu"] = "relu"
    batch_norm: bool = False
    dropout: float = Field(0.0, ge=0, lt=1)

    batch: int = Field(256, ge=2, le=65_536)
    actor_rate: float = Field(1e-3, gt=0)
    critic_rate: float = Field(1e-3, gt=0)
    final_rate_share: Share = Field(1.0, description="The rates fall linearly to this share.")
    weight_decay: float = Field(0.0, ge=0)
    gradient_limit: float | None = Field(None, gt=0)
    saturation_cost: float = Field(0.0, ge=0, description="Keeps tanh where it has a slope.")
    discount: Share = 0.99
    return_steps: int = Field(1, ge=1, le=32, description="Rewards summed before the critic's.")
    target_rate: Share = 0.005
    normalise_rewards: bool = False
    bfloat16: bool = Field(True, description="For hidden layers, where the hardware has it.")

    critics: int = Field(1, ge=1, le=8, description="The target takes the lowest.")
    policy_delay: int = Field(1, ge=1, description="Critic updates for each of the actor.")
    target_noise: float = Field(0.0, ge=0)
    stochastic: bool = Field(False, description="SAC's squashed Gaussian with tuned entropy.")
    temperature: float = Field(0.1, gt=0, description="SAC's first weight of entropy.")
    entropy_per_action: float = Field(-1.0, description="What the temperature is tuned to.")

    noise: float = Field(0.1, ge=0)
    noise_floor: float = Field(0.0, ge=0)
    noise_decay: Share = Field(1.0, description="For each finished episode.")
    noise_memory: float = Field(0.0, ge=0, lt=1, description="Above 0: Ornstein-Uhlenbeck.")

    replay_steps: int = Field(1_000_000, ge=1, le=10**7)
    priority_exponent: Share = Field(0.0, description="0 replays uniformly.")
    first_correction: Share = Field(0.4, description="The importance exponent rises from it to 1.")
    priority_memory: Share = Field(0.5, description="The share of its old priority that one keeps.")

    def but(self, **changes: object) -> "LearnerSettings":
        return LearnerSettings.model_validate(self.model_dump() | changes)
