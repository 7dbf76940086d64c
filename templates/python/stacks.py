"""What each cluster needs from AWS.

`python stacks.py` writes it to cdk.out/, and `npx aws-cdk deploy` deploys it.
"""

import json
import os
from pathlib import Path

import aws_cdk as cdk
from cdk8s_keelson import aws
from cdk8s_keelson.refusals import list_refusals

from environments import ENVIRONMENTS

list_refusals()

# With these, the program also runs without the cdk command, which would look for credentials.
context = json.loads(Path(__file__).with_name("cdk.json").read_bytes())["context"]
app = cdk.App(context=context, outdir=os.environ.get("CDK_OUTDIR", "cdk.out"))

for environment in ENVIRONMENTS:
    stack = cdk.Stack(
        app,
        f"{environment.name}-foundation",
        env=cdk.Environment(account=environment.account, region=environment.region),
    )

    # The load balancer controller finds its subnets by these tags.
    aws.EksSubnetTagger(
        stack,
        "SubnetTags",
        cluster_name=environment.name,
        private_subnet_ids=environment.private_subnet_ids,
    )

    controller = aws.PodRole(
        stack,
        "AlbController",
        cluster_name=environment.name,
        namespace="kube-system",
        service_account_name="aws-load-balancer-controller",
    )
    aws.AlbControllerPolicy(stack, "AlbControllerPolicy").attach_to_role(controller.role)

app.synth()
