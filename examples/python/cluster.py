"""Step 2: a mesh with one internal and one public service, and an agent on every node.

Run it with `cdk8s synth`.
"""

from pathlib import Path

import cdk8s_plus_28 as kplus
from cdk8s import ApiObjectMetadata, Chart
from cdk8s_keelson import k8s
from cdk8s_plus_28 import k8s as kube

import environment as env

# What `cdk deploy Foundation --outputs-file` wrote.
OUTPUTS = Path(__file__).parent.parent / "platform" / "outputs.json"


def add_platform(app: k8s.GitOpsApp) -> None:
    foundation = k8s.StackOutputs.from_file(str(OUTPUTS), env.FOUNDATION_STACK)
    chart = Chart(app, "platform")

    k8s.AlbController(
        chart,
        "aws-load-balancer-controller",
        version="3.5.0",
        repository="https://aws.github.io/eks-charts",
        cluster_name=env.CLUSTER_NAME,
        region=env.REGION,
        vpc_id=env.VPC_ID,
        role_arn=foundation.string_value("AlbControllerRoleArn"),
    )

    mesh = k8s.IstioFoundation(chart, "mesh", version="1.30.3")
    production = k8s.HardenedNamespace(chart, env.NAMESPACE, mesh=mesh, default_deny=True)

    api, api_service = add_workload(chart, env.API, image="example/api:1.4.2", port=9090)
    _, shop_service = add_workload(chart, "shop", image="example/shop:3.0.1", port=8080)

    # Git only names these Secrets. The api's pods wait until the secrets stack has written them.
    secrets = {env.DATABASE_SECRET: env.DATABASE_URL_KEY, env.PAGERDUTY_SECRET: env.PAGERDUTY_KEY}
    for name, key in secrets.items():
        secret = kplus.Secret.from_secret_name(chart, name, name)
        api.containers[0].env.add_variable(key, secret.env_value(key))
    k8s.SecretSyncRole(chart, "secret-sync", namespace=production.name, workloads=[api])

    access = k8s.MeshedWorkload(
        chart, "api-access", mesh=mesh, namespace=production.name, name=env.API
    )
    access.allow_to(k8s.Peer.cidr(env.VPC_CIDR, 5432))
    allow_https(chart)

    k8s.AlbMeshedHttpEntrypoint(
        chart, "api-entry", mesh=mesh, host="api.example.internal", service=api_service
    )
    k8s.AlbMeshedHttpEntrypoint(
        chart,
        "shop-entry",
        mesh=mesh,
        host=env.SHOP_HOST,
        service=shop_service,
        scheme=k8s.AlbScheme.INTERNET_FACING,
        alb=k8s.AlbOptions(certificate_arn=foundation.string_value("CertificateArn")),
    )

    k8s.HardenedHelmRelease(
        chart,
        "node-agent",
        chart="node-agent",
        version="2.4.1",
        repository="https://charts.example.com",
        namespace="kube-system",
        daemon_set=True,
    )


def add_workload(
    chart: Chart, name: str, *, image: str, port: int
) -> tuple[kplus.Deployment, kplus.Service]:
    metadata = ApiObjectMetadata(name=name, namespace=env.NAMESPACE)
    # The selector is spelt out, because the one that cdk8s-plus derives changes with the path.
    deployment = kplus.Deployment(
        chart,
        name,
        metadata=metadata,
        select=False,
        pod_metadata=ApiObjectMetadata(labels={"app": name}),
        containers=[kplus.ContainerProps(image=image, port_number=port)],
    )
    deployment.select(kplus.LabelSelector.of(labels={"app": name}))
    service = kplus.Service(
        chart,
        f"{name}-service",
        metadata=metadata,
        ports=[kplus.ServicePort(name="http", port=80, target_port=port)],
    )
    service.select_label("app", name)
    return deployment, service


def allow_https(chart: Chart) -> None:
    """A policy of your own adds to Keelson's. The namespace denies all other traffic."""
    internet = kube.IpBlock(cidr="0.0.0.0/0", except_=[env.VPC_CIDR])
    rule = kube.NetworkPolicyEgressRule(
        to=[kube.NetworkPolicyPeer(ip_block=internet)],
        ports=[kube.NetworkPolicyPort(port=kube.IntOrString.from_number(443))],
    )
    kube.KubeNetworkPolicy(
        chart,
        "api-egress",
        metadata=kube.ObjectMeta(name="api-egress", namespace=env.NAMESPACE),
        spec=kube.NetworkPolicySpec(
            pod_selector=kube.LabelSelector(match_labels={"app": env.API}),
            policy_types=["Egress"],
            egress=[rule],
        ),
    )


if __name__ == "__main__":
    app = k8s.GitOpsApp(
        delivery=k8s.Delivery.flux(path="clusters/production/platform"), kubernetes_version="1.34"
    )
    add_platform(app)
    app.synth()
