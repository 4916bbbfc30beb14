"""Start, watch and cancel the job that studies the tables."""

from dataclasses import replace

import streamlit as st

from sudowoodo.encoding.recipe import DEFAULT_TRANSFORMER, MULTILINGUAL, NGRAM, Recipe
from sudowoodo.project import jobs
from sudowoodo.ui import bench, charts, session
from sudowoodo.ui.device import show_device_choice
from sudowoodo.ui.jobs import watch
from sudowoodo.ui.tasks import spec_of
from sudowoodo.ui.text import counted, duration, plain

JOB = "pretrain"
ENCODERS = {
    NGRAM: ("By spelling", "Goes by the words and letters that they share. Nothing to download."),
    DEFAULT_TRANSFORMER: (
        "By meaning",
        "Also knows what English words mean. Downloads a language model of 90 MB once.",
    ),
    MULTILINGUAL: (
        "Across languages",
        "Knows what words mean in some 50 languages. Downloads a language model of 470 MB once.",
    ),
}
SWITCHES = {
    "mined_positives": "Learn from pairs that are each other's nearest neighbour",
    "clustered_batches": "Put similar items in one batch",
}

project = session.pair_project()
spec = spec_of(project)


def start(recipe: Recipe) -> None:
    project.recipe = recipe
    jobs.start(project, JOB)


def start_again(recipe: Recipe) -> None:
    project.start_afresh()
    start(recipe)


def advanced(recipe: Recipe) -> Recipe:
    model = st.text_input(
        "Another Hugging Face model, or a folder that holds one",
        "" if recipe.encoder in ENCODERS else recipe.encoder,
        help="Used in place of the choice above.",
    )
    with st.container(horizontal=True):
        epochs = st.number_input("Epochs", 0, 100, recipe.epochs, placeholder="Automatic")
        temperature = st.number_input("Temperature", 0.01, 1.0, recipe.temperature)
        barlow = st.number_input("Weight of Barlow Twins", 0.0, 1.0, float(recipe.barlow_weight), 0.001, "%.3f")
    switches: dict = {name: st.checkbox(label, getattr(recipe, name)) for name, label in SWITCHES.items()}
    show_device_choice(project)
    return replace(
        recipe, encoder=model.strip(), epochs=epochs, temperature=temperature, barlow_weight=barlow, **switches
    )


def choose_recipe() -> Recipe:
    stored, advice = project.recipe, {project.RECIPE.encoder: " (recommended)"}
    seconds = {name: project.pretraining_seconds(replace(stored, encoder=name)) for name in ENCODERS}
    encoder = st.radio(
        f"How should {spec.item}s be compared?",
        ENCODERS,
        list(ENCODERS).index(stored.encoder if stored.encoder in ENCODERS else DEFAULT_TRANSFORMER),
        lambda name: f"**{ENCODERS[name][0]}**{advice.get(name, '')}, about {duration(seconds[name])} on this computer",
        captions=[caption for _, caption in ENCODERS.values()],
    )
    with st.expander("Advanced"):
        recipe = advanced(stored)
    if recipe.encoder:
        st.caption(f"The model {plain(recipe.encoder)}, named under Advanced, will be used.")
    return replace(recipe, encoder=recipe.encoder or encoder)


st.title("Pre-train", anchor=False)
bench.require_tables(project)
if project.prepared:
    bench.workbench(project)  # Starts loading it, ready for the next page.
    job = jobs.status(project, JOB)
    finished = job and job.state == jobs.DONE
    took = f" It took {duration(job.seconds)}." if job and finished else ""
    st.success(f"Sudowoodo has studied your tables.{took}")
    following = spec.after("pretrain")
    session.next_step(following.page, f"Next: {following.title}")
    charts.loss_curve(job.losses if job and finished else [])
    if st.toggle("Pre-train again, with your labels or in another way"):
        st.button("Start again", on_click=start_again, args=(choose_recipe(),))
else:
    st.write(
        f"Sudowoodo reads your {spec.item}s and works out for itself what makes two of them alike. "
        "It needs nothing from you for this."
    )
    if not watch(project, JOB, lambda job: charts.loss_curve(job.losses), project.pretraining_seconds(project.recipe)):
        if answered := project.answers.count():
            st.caption(f"Your {counted(answered, 'answer')} so far will be kept and used.")
        st.button("Start", type="primary", on_click=start, args=(choose_recipe(),), icon=":material/play_arrow:")
