"""Assess one person with the running graph."""

from gait_pd.items.person import Person
from gait_pd.nodes.client import Client
from gait_pd.report.summary import summary

with Client() as client:
    client.wait_until_ready()
    outcome = client.assess("resident-17", person=Person(height_m=1.68), on_feedback=lambda f: print(f.steps, f.hint))
    print(f"{outcome.error}: {outcome.message}" if outcome.error else summary(outcome.assessment, ()))
