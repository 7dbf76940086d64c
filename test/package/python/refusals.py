"""Prints, as JSON, how each exception would end a program. Then it ends with the first of them."""

import contextlib
import io
import json
import os
import sys
import tempfile

import aws_cdk as cdk
import jsii
from cdk8s import Chart
from cdk8s_keelson import aws, k8s
from cdk8s_keelson.refusals import list_refusals
from constructs import IValidation


def constructor():
    k8s.Delivery.flux(path="/absolute", name="Upper")


def synth():
    with tempfile.TemporaryDirectory() as outdir:
        app = k8s.GitOpsApp(delivery=k8s.Delivery.flux(path="clusters/a/b"), outdir=outdir)
        k8s.HardenedNamespace(Chart(app, "platform"), "shop").node.add_validation(Failing())
        app.synth()


def stacks():
    with tempfile.TemporaryDirectory() as outdir:
        app = cdk.App(outdir=outdir)
        role = aws.PodRole(
            cdk.Stack(app, "Roles"),
            "Web",
            cluster_name="production",
            namespace="shop",
            service_account_name="web",
        )
        role.node.add_validation(Failing())
        app.synth()


@jsii.implements(IValidation)
class Failing:
    def validate(self):
        return ["this is wrong; mend it"]


def own():
    raise RuntimeError("[looks] like a refusal")


def traced():
    os.environ["KEELSON_TRACE"] = "1"
    constructor()


def ending_of(function):
    with contextlib.redirect_stderr(io.StringIO()) as printed:
        try:
            function()
        except RuntimeError:
            sys.excepthook(*sys.exc_info())
    return printed.getvalue()


assert sys.excepthook is sys.__excepthook__
list_refusals()
cases = [constructor, synth, stacks, own, traced]
json.dump({case.__name__: ending_of(case) for case in cases}, sys.stdout)
del os.environ["KEELSON_TRACE"]
constructor()
