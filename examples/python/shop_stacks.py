"""The AWS half of shop.py.

Run it with `cdk synth --app "python shop_stacks.py"`. Deploy ShopRoles before you commit the
cluster's half, since pods wait for their roles, and ShopSecrets after it.
"""

from aws_cdk import App, Environment, Stack
from aws_cdk import aws_sqs as sqs
from cdk8s_keelson import aws

import environment as env

PRODUCTION = Environment(account=env.ACCOUNT, region=env.REGION)


def add_roles(stack: Stack) -> None:
    shipments = sqs.Queue(stack, "Shipments", queue_name="shop-shipments", enforce_ssl=True)
    checkout = aws.PodRole(
        stack,
        "Checkout",
        cluster_name=env.CLUSTER_NAME,
        namespace="shop",
        service_account_name="checkout",
    )
    shipments.grant_send_messages(checkout)

    dns = aws.PodRole(
        stack,
        "Dns",
        cluster_name=env.CLUSTER_NAME,
        namespace="kube-system",
        service_account_name="external-dns",
    )
    aws.ExternalDnsPolicy(stack, "DnsPolicy", zone_ids=[env.ZONE_ID]).attach_to_role(dns.role)


def add_secrets(stack: Stack) -> None:
    aws.RdsCredentialSecret(
        stack,
        "Database",
        cluster_name=env.CLUSTER_NAME,
        namespace="shop",
        secret_name="orders-database",
        rds_managed_master_credential_arn=env.DATABASE_SECRET_ARN,
        connection_url_key="DATABASE_URL",
        rollout=aws.RolloutTargets(deployments=["orders"]),
    )


if __name__ == "__main__":
    app = App()
    add_roles(Stack(app, "ShopRoles", env=PRODUCTION))
    add_secrets(Stack(app, "ShopSecrets", env=PRODUCTION))
    app.synth()
