"""What runs in each cluster. `python cluster.py` writes it to cdk8s.out/."""

from cdk8s import Chart
from cdk8s_keelson import k8s
from cdk8s_keelson.refusals import list_refusals

from environments import ENVIRONMENTS, Environment
from workload import add_workload

# An error from Keelson prints as a list of problems. KEELSON_TRACE=1 gives its traceback.
list_refusals()


def cluster(environment: Environment) -> k8s.GitOpsApp:
    path = f"clusters/{environment.name}/platform"
    app = k8s.GitOpsApp(
        delivery=k8s.Delivery.flux(path=path),
        kubernetes_version="1.34",
    )

    platform = Chart(app, "platform")
    # Its IAM role is in stacks.py.
    k8s.AlbController(
        platform,
        "alb-controller",
        version="3.5.0",
        repository="https://aws.github.io/eks-charts",
        cluster_name=environment.name,
        region=environment.region,
        vpc_id=environment.vpc_id,
    )
    mesh = k8s.IstioFoundation(platform, "mesh", version="1.30.3")
    # Its pods can call, and be called by, only what this program allows.
    k8s.HardenedNamespace(platform, "shop", mesh=mesh, default_deny=True)

    shop = Chart(app, "shop", namespace="shop")
    web_service = add_workload(
        shop,
        "web",
        image="traefik/whoami:v1.11.0",
        replicas=environment.replicas,
        env={"WHOAMI_PORT_NUMBER": "8080"},
    )
    # An internal load balancer sends this host to the pods, through the mesh's gateway.
    k8s.AlbMeshedHttpEntrypoint(
        shop, "web-entry", mesh=mesh, host=f"web.{environment.domain}", service=web_service
    )

    return app


k8s.GitOpsApp.synth_environments({each.name: cluster(each) for each in ENVIRONMENTS})
