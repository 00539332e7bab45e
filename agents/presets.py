"""Settings by study and algorithm: the papers', and those of the weights that ship."""

from agents.settings import LearnerSettings

_TWIN = {"critics": 2, "policy_delay": 2}
_SAC = {"critics": 2, "stochastic": True}
_STABILISED = {"priority_exponent": 0.5, "normalise_rewards": True, "noise_floor": 0.05}

# Charging paper, Table 6. It gives no number of steps, gradient limit or memory of the noise.
_PAPER_CHARGING = LearnerSettings(
    environments=1,
    hidden=(512, 256, 128, 64),
    activation="elu",
    batch_norm=True,
    dropout=0.1,
    weight_decay=5e-5,
    gradient_limit=1.0,
    batch=128,
    actor_rate=5e-4,
    critic_rate=1e-3,
    target_rate=0.002,
    noise=0.3,
    noise_memory=0.85,
    bfloat16=False,
)
# Corridor paper, Tables 10 to 12.
_PAPER_CORRIDOR = LearnerSettings(
    steps=60_000,
    environments=1,
    evaluations=12,
    evaluation_episodes=10,
    hidden=(400, 300),
    actor_rate=1e-4,
    critic_rate=1e-4,
    bfloat16=False,
)
# The escort paper's table of settings is lost, so these are SAC's usual ones.
_PAPER_ESCORT = LearnerSettings(
    environments=1, hidden=(256, 256), actor_rate=3e-4, critic_rate=3e-4, bfloat16=False
).but(**_SAC)

PAPER = {
    ("charging", "ddpg"): _PAPER_CHARGING,
    ("charging", "safe-ddpg"): _PAPER_CHARGING.but(**_STABILISED, noise_decay=0.995),
    ("corridor", "ddpg"): _PAPER_CORRIDOR.but(noise=0.2),
    ("corridor", "td3"): _PAPER_CORRIDOR.but(**_TWIN, target_noise=0.2),
    ("corridor", "sac"): _PAPER_CORRIDOR.but(**_SAC, actor_rate=3e-4, critic_rate=3e-4),
    ("corridor", "ea-td3"): _PAPER_CORRIDOR.but(**_TWIN, target_noise=0.1, hidden=(512, 256, 128)),
    ("escort", "sac-shield"): _PAPER_ESCORT,
    ("escort", "sac-shield-no-energy"): _PAPER_ESCORT,
}

# Within a study, all share one network, one batch and one number of steps.
_QUICK = LearnerSettings(final_rate_share=0.05, saturation_cost=1e-3, target_rate=0.02)
_CHARGING = _QUICK.but(
    steps=30_000,
    environments=4,
    warm_up_steps=2000,
    evaluations=5,
    evaluation_episodes=12,
    hidden=(64, 64),
    batch=128,
    discount=0.5,
    noise=0.6,
    noise_memory=0.5,
    policy_delay=2,
)
_CORRIDOR = _QUICK.but(
    steps=720_000,
    environments=16,
    saturation_cost=0.015,
    evaluations=5,
    evaluation_episodes=100,
    hidden=(128, 128),
    batch=384,
    return_steps=3,
    noise=0.2,
    noise_decay=0.99985,
    noise_floor=0.06,
    discount=0.98,
)
_ESCORT = _QUICK.but(
    **_SAC,
    steps=100_000,
    environments=4,
    evaluations=8,
    evaluation_episodes=12,
    policy_delay=2,
    return_steps=3,
    discount=0.95,
)

TUNED = {
    ("charging", "ddpg"): _CHARGING,
    ("charging", "safe-ddpg"): _CHARGING.but(**_STABILISED, noise=1.2, noise_decay=0.995).but(
        noise_floor=0.3
    ),
    ("corridor", "ddpg"): _CORRIDOR,
    ("corridor", "td3"): _CORRIDOR.but(**_TWIN, target_noise=0.1),
    ("corridor", "sac"): _CORRIDOR.but(**_SAC, policy_delay=2),
    ("corridor", "ea-td3"): _CORRIDOR.but(**_TWIN, target_noise=0.1),
    ("escort", "sac-shield"): _ESCORT,
    ("escort", "sac-shield-no-energy"): _ESCORT,
}

PRESETS = {"tuned": TUNED, "paper": PAPER}
