# Written by a run of test/live/flux/changes.test.ts with KEELSON_RECORD=1. Never edit it.
alb:
  the first safe commit removes the entrypoint:
    edits: [-AuthorizationPolicy alb-annex/api, -Gateway alb-annex/api, -Ingress istio-ingress/alb-annex.api, -VirtualService alb-annex/api]
    deleted: [AuthorizationPolicy alb-annex/api, Gateway alb-annex/api, Ingress istio-ingress/alb-annex.api, VirtualService alb-annex/api]
    made: {HelmRelease kube-system/aws-load-balancer-controller: [Deployment kube-system/aws-load-balancer-controller]}
  the second removes AlbController:
    edits: [-HelmRelease kube-system/aws-load-balancer-controller, -HelmRepository kube-system/aws-load-balancer-controller, ~HelmRelease istio-system/istiod]
    deleted: [Deployment kube-system/aws-load-balancer-controller, HelmChart kube-system/kube-system-aws-load-balancer-controller, HelmRelease kube-system/aws-load-balancer-controller, HelmRepository kube-system/aws-load-balancer-controller]
    made: {HelmRelease kube-system/aws-load-balancer-controller: [Deployment kube-system/aws-load-balancer-controller]}
  both come back:
    edits: [+AuthorizationPolicy alb-annex/api, +Gateway alb-annex/api, +HelmRelease kube-system/aws-load-balancer-controller, +HelmRepository kube-system/aws-load-balancer-controller, +Ingress istio-ingress/alb-annex.api, +VirtualService alb-annex/api, ~HelmRelease istio-system/istiod]
  both leave in one commit:
    edits: [-AuthorizationPolicy alb-annex/api, -Gateway alb-annex/api, -HelmRelease kube-system/aws-load-balancer-controller, -HelmRepository kube-system/aws-load-balancer-controller, -Ingress istio-ingress/alb-annex.api, -VirtualService alb-annex/api, ~HelmRelease istio-system/istiod]
    deleted: [AuthorizationPolicy alb-annex/api, Deployment kube-system/aws-load-balancer-controller, Gateway alb-annex/api, HelmChart kube-system/kube-system-aws-load-balancer-controller, HelmRelease kube-system/aws-load-balancer-controller, HelmRepository kube-system/aws-load-balancer-controller, Ingress istio-ingress/alb-annex.api, VirtualService alb-annex/api]
    hanging: [Ingress istio-ingress/alb-annex.api]
    made: {HelmRelease kube-system/aws-load-balancer-controller: [Deployment kube-system/aws-load-balancer-controller]}
release:
  a release gets new values:
    edits: [~HelmRelease release/store]
    made: {HelmRelease release/store: [Deployment release/store, PersistentVolumeClaim release/store-data, CustomResourceDefinition tables.store.release.example.com]}
  it is renamed:
    edits: [+HelmRelease release/depot, +HelmRepository release/depot, -HelmRelease release/store, -HelmRepository release/store]
    deleted: [CustomResourceDefinition tables.store.release.example.com, Deployment release/store, HelmChart release/release-store, HelmRelease release/store, HelmRepository release/store, PersistentVolumeClaim release/store-data]
    made: {HelmRelease release/store: [Deployment release/store, PersistentVolumeClaim release/store-data, CustomResourceDefinition tables.store.release.example.com]}
  it leaves:
    edits: [-HelmRelease release/depot, -HelmRepository release/depot]
    deleted: [CustomResourceDefinition tables.depot.release.example.com, Deployment release/depot, HelmChart release/release-depot, HelmRelease release/depot, HelmRepository release/depot, PersistentVolumeClaim release/depot-data]
    made: {HelmRelease release/depot: [Deployment release/depot, PersistentVolumeClaim release/depot-data, CustomResourceDefinition tables.depot.release.example.com]}
release-stage:
  a release moves to an earlier stage:
    edits: [~HelmRelease release-stage/store, ~HelmRepository release-stage/store]
    made: {HelmRelease release-stage/store: [Deployment release-stage/store, PersistentVolumeClaim release-stage/store-data, CustomResourceDefinition tables.store.release-stage.example.com]}
  it moves to a later stage:
    edits: [~HelmRelease release-stage/store, ~HelmRepository release-stage/store]
    replaced: [CustomResourceDefinition tables.store.release-stage.example.com, Deployment release-stage/store, HelmChart release-stage/release-stage-store, HelmRelease release-stage/store, HelmRepository release-stage/store, PersistentVolumeClaim release-stage/store-data]
    made: {HelmRelease release-stage/store: [Deployment release-stage/store, PersistentVolumeClaim release-stage/store-data, CustomResourceDefinition tables.store.release-stage.example.com]}
release-stage-safe:
  a release is marked not to be pruned:
    edits: [~HelmRelease release-stage-safe/store]
    made: {HelmRelease release-stage-safe/store: [Deployment release-stage-safe/store, PersistentVolumeClaim release-stage-safe/store-data, CustomResourceDefinition tables.store.release-stage-safe.example.com]}
  so marked, it moves to a later stage:
    edits: [~HelmRelease release-stage-safe/store, ~HelmRepository release-stage-safe/store]
    replaced: [HelmRepository release-stage-safe/store]
    made: {HelmRelease release-stage-safe/store: [Deployment release-stage-safe/store, PersistentVolumeClaim release-stage-safe/store-data, CustomResourceDefinition tables.store.release-stage-safe.example.com]}
release-chart:
  a release gets another chart:
    edits: [~HelmRelease release-chart/store]
    replaced: [CustomResourceDefinition tables.store.release-chart.example.com, Deployment release-chart/store, PersistentVolumeClaim release-chart/store-data]
    made: {HelmRelease release-chart/store: [Deployment release-chart/store, PersistentVolumeClaim release-chart/store-data, CustomResourceDefinition tables.store.release-chart.example.com]}
  it gets the first one back, in place:
    edits: [~HelmRelease release-chart/store]
    made: {HelmRelease release-chart/store: [Deployment release-chart/store, PersistentVolumeClaim release-chart/store-data, CustomResourceDefinition tables.store.release-chart.example.com]}
release-target:
  a release gets a storage namespace:
    edits: [~HelmRelease release-target/store]
    replaced: [CustomResourceDefinition tables.store.release-target.example.com, Deployment release-target/store, PersistentVolumeClaim release-target/store-data]
    made: {HelmRelease release-target/store: [Deployment release-target/store, PersistentVolumeClaim release-target/store-data, CustomResourceDefinition tables.store.release-target.example.com]}
  it gets a target namespace instead:
    edits: [~HelmRelease release-target/store]
    deleted: [CustomResourceDefinition tables.store.release-target.example.com, Deployment release-target/store]
    made: {HelmRelease release-target/store: [Deployment release-target/store, PersistentVolumeClaim release-target/store-data, CustomResourceDefinition tables.store.release-target.example.com]}
release-kept:
  a release keeps its objects, in the cookbook's way:
    edits: [~HelmRelease release-kept/store]
    made: {HelmRelease release-kept/store: [Deployment release-kept/store, PersistentVolumeClaim release-kept/store-data, CustomResourceDefinition tables.store.release-kept.example.com]}
  it then gets another chart:
    edits: [~HelmRelease release-kept/store]
    made: {HelmRelease release-kept/store: [Deployment release-kept/store, PersistentVolumeClaim release-kept/store-data, CustomResourceDefinition tables.store.release-kept.example.com]}
  it then leaves:
    edits: [-HelmRelease release-kept/store, -HelmRepository release-kept/store]
    deleted: [HelmChart release-kept/release-kept-store, HelmRelease release-kept/store, HelmRepository release-kept/store]
    made: {HelmRelease release-kept/store: [Deployment release-kept/store, PersistentVolumeClaim release-kept/store-data, CustomResourceDefinition tables.store.release-kept.example.com]}
release-stuck:
  a release gets another chart behind a stage that is stuck:
    edits: [~HelmRelease release-stuck/store, ~RoleBinding release-stuck/team]
    stuck: {stage: base, reason: ReconciliationFailed}
    made: {HelmRelease release-stuck/store: [Deployment release-stuck/store, PersistentVolumeClaim release-stuck/store-data, CustomResourceDefinition tables.store.release-stuck.example.com]}
release-suspended:
  a release is suspended:
    edits: [~HelmRelease release-suspended/store]
    made: {HelmRelease release-suspended/store: [Deployment release-suspended/store, PersistentVolumeClaim release-suspended/store-data, CustomResourceDefinition tables.store.release-suspended.example.com]}
  it leaves:
    edits: [-HelmRelease release-suspended/store, -HelmRepository release-suspended/store]
    deleted: [HelmRelease release-suspended/store, HelmRepository release-suspended/store]
    made: {HelmRelease release-suspended/store: [Deployment release-suspended/store, PersistentVolumeClaim release-suspended/store-data, CustomResourceDefinition tables.store.release-suspended.example.com]}
account:
  a ServiceAccount is renamed in one commit:
    edits: [+ServiceAccount account/b, -ServiceAccount account/a, ~Deployment account/web]
    deleted: [ServiceAccount account/a]
    lacking: [ServiceAccount account/a]
  the first safe commit adds the next name:
    edits: [+ServiceAccount account/c, ~Deployment account/web]
  the second removes the old one:
    edits: [-ServiceAccount account/b]
    deleted: [ServiceAccount account/b]
settings:
  a ConfigMap is renamed in one commit:
    edits: [+ConfigMap settings/b, -ConfigMap settings/a, ~Deployment settings/web]
    deleted: [ConfigMap settings/a]
    lacking: [ConfigMap settings/a]
  the first safe commit adds the next name:
    edits: [+ConfigMap settings/c, ~Deployment settings/web]
  the second removes the old one:
    edits: [-ConfigMap settings/b]
    deleted: [ConfigMap settings/b]
settings-beside:
  a ConfigMap is renamed within its Deployment's stage:
    edits: [+ConfigMap settings-beside/b, -ConfigMap settings-beside/a, ~Deployment settings-beside/web]
    deleted: [ConfigMap settings-beside/a]
secret:
  a Secret is renamed in one commit:
    edits: [+Secret secret/b, -Secret secret/a, ~Deployment secret/web]
    deleted: [Secret secret/a]
    lacking: [Secret secret/a]
early-claim:
  a claim of an earlier stage is renamed:
    edits: [+PersistentVolumeClaim early-claim/b, -PersistentVolumeClaim early-claim/a, ~Deployment early-claim/web]
    deleted: [PersistentVolumeClaim early-claim/a]
    lacking: [PersistentVolumeClaim early-claim/a]
routine:
  a new image and new settings:
    edits: [~ConfigMap routine/settings, ~Deployment routine/web]
  a Deployment is renamed:
    edits: [+Deployment routine/site, -Deployment routine/web, ~ConfigMap routine/settings]
    deleted: [Deployment routine/web]
  a Deployment moves to another namespace:
    edits: [+Deployment routine-annex/site, +Namespace routine-annex, -Deployment routine/site]
    deleted: [Deployment routine/site]
stages:
  a ConfigMap moves to a later stage:
    edits: [~ConfigMap stages/settings]
    replaced: [ConfigMap stages/settings]
  it moves to an earlier stage:
    edits: [~ConfigMap stages/settings]
  it is marked not to be pruned:
    edits: [~ConfigMap stages/settings]
  so marked, it moves to a later stage and drops the mark:
    edits: [~ConfigMap stages/settings]
apply-once:
  an immutable ConfigMap changes that Flux applies only once:
    edits: [~ConfigMap apply-once/settings]
  it moves to an earlier stage:
    edits: [~ConfigMap apply-once/settings]
    deleted: [ConfigMap apply-once/settings]
claims:
  one claim leaves, and another may be pruned:
    edits: [-PersistentVolumeClaim claims/kept, ~PersistentVolumeClaim claims/dropped]
  that one leaves too:
    edits: [-PersistentVolumeClaim claims/dropped]
    deleted: [PersistentVolumeClaim claims/dropped]
namespace-kept:
  a namespace with a default deny and a claim leaves:
    edits: [-Deployment namespace-kept-annex/web, -Namespace namespace-kept-annex, -NetworkPolicy namespace-kept-annex/default-deny, -PersistentVolumeClaim namespace-kept-annex/data]
    deleted: [Deployment namespace-kept-annex/web, NetworkPolicy namespace-kept-annex/default-deny]
namespace-pruned:
  a namespace that may be pruned leaves, with a retained claim in it:
    edits: [-Deployment namespace-pruned-annex/web, -Namespace namespace-pruned-annex, -PersistentVolumeClaim namespace-pruned-annex/data]
    deleted: [Deployment namespace-pruned-annex/web, Namespace namespace-pruned-annex, PersistentVolumeClaim namespace-pruned-annex/data]
namespace-under:
  a namespace is pruned while its Deployment stays:
    edits: [-Namespace namespace-under-annex]
    deleted: [Deployment namespace-under-annex/web, Namespace namespace-under-annex]
    stuck: {stage: apps, reason: ReconciliationFailed}
crd-kept:
  a custom resource goes by a new API version:
    edits: [~CustomResourceDefinition widgets.crd-kept.example.com, ~Widget crd-kept/one]
  a CRD leaves with its object:
    edits: [-CustomResourceDefinition widgets.crd-kept.example.com, -Widget crd-kept/one]
    deleted: [Widget crd-kept/one]
crd-pruned:
  a CRD that may be pruned leaves, with a retained object:
    edits: [-CustomResourceDefinition widgets.crd-pruned.example.com, -Widget crd-pruned/one]
    deleted: [CustomResourceDefinition widgets.crd-pruned.example.com, Widget crd-pruned/one]
prune-off:
  all leaves, and one stage does not prune:
    edits: [-ConfigMap prune-off/settings, -Deployment prune-off/web]
    deleted: [ConfigMap prune-off/settings]
crd-under:
  a CRD is pruned while its object stays, and a Service leaves:
    edits: [-CustomResourceDefinition widgets.crd-under.example.com, -Service crd-under/web]
    deleted: [CustomResourceDefinition widgets.crd-under.example.com, Widget crd-under/one]
    stuck: {stage: apps, reason: ReconciliationFailed}
set-kept:
  a StatefulSet grows:
    edits: [~StatefulSet set-kept/db]
    made: {StatefulSet set-kept/db: [PersistentVolumeClaim set-kept/data-db-0]}
  it leaves:
    edits: [-StatefulSet set-kept/db]
    deleted: [StatefulSet set-kept/db]
    made: {StatefulSet set-kept/db: [PersistentVolumeClaim set-kept/data-db-0, PersistentVolumeClaim set-kept/data-db-1]}
set-pruned:
  a StatefulSet leaves that deletes its claims:
    edits: [-StatefulSet set-pruned/db]
    deleted: [PersistentVolumeClaim set-pruned/data-db-0, StatefulSet set-pruned/db]
    made: {StatefulSet set-pruned/db: [PersistentVolumeClaim set-pruned/data-db-0]}
job:
  a Job's template spells out defaults, and its backoffLimit changes:
    edits: [~Job job/migrate]
  it gets a new image:
    edits: [~Job job/migrate]
    stuck: {stage: apps, reason: ReconciliationFailed}
job-replaced:
  a Job opts into being replaced:
    edits: [~Job job-replaced/migrate]
  it gets a new image:
    edits: [~Job job-replaced/migrate]
    replaced: [Job job-replaced/migrate]
selector:
  a Deployment's selector changes, with force:
    edits: [~Deployment selector/web]
    replaced: [Deployment selector/web]
  it changes again as the mark is dropped:
    edits: [~Deployment selector/web]
    replaced: [Deployment selector/web]
  it changes a third time:
    edits: [~Deployment selector/web]
    stuck: {stage: apps, reason: ReconciliationFailed}
strategy:
  a Deployment's strategy becomes Recreate:
    edits: [~Deployment strategy/web]
    stuck: {stage: apps, reason: ReconciliationFailed}
ignored:
  a selector changes as a mark to ignore it is dropped:
    edits: [-ConfigMap ignored/settings, ~Deployment ignored/web]
    deleted: [ConfigMap ignored/settings]
job-moved:
  a Job gets a new image and a later stage:
    edits: [~Job job-moved/migrate]
    replaced: [Job job-moved/migrate]
  it gets a new image and an earlier stage:
    edits: [~Job job-moved/migrate]
    stuck: {stage: config, reason: ReconciliationFailed}
forced-behind:
  a Job is to be replaced behind a stage that is stuck:
    edits: [~Job forced-behind/migrate, ~Secret forced-behind/login]
    stuck: {stage: base, reason: ReconciliationFailed}
stuck-pruning:
  a selector changes, and objects leave that stage and an earlier one:
    edits: [-ConfigMap stuck-pruning/settings, -Service stuck-pruning/web, ~Deployment stuck-pruning/web]
    deleted: [ConfigMap stuck-pruning/settings]
    stuck: {stage: apps, reason: ReconciliationFailed}
set-template:
  a StatefulSet's claim template is spelt otherwise:
    edits: [~StatefulSet set-template/db]
    made: {StatefulSet set-template/db: [PersistentVolumeClaim set-template/data-db-0]}
  it asks for more space:
    edits: [~StatefulSet set-template/db]
    stuck: {stage: apps, reason: ReconciliationFailed}
    made: {StatefulSet set-template/db: [PersistentVolumeClaim set-template/data-db-0]}
service:
  a Service becomes a NodePort:
    edits: [~Service service/web]
  it becomes headless:
    edits: [~Service service/web]
    stuck: {stage: apps, reason: ReconciliationFailed}
claim-size:
  a claim grows:
    edits: [~PersistentVolumeClaim claim-size/data]
  it shrinks:
    edits: [~PersistentVolumeClaim claim-size/data]
    stuck: {stage: apps, reason: ReconciliationFailed}
claim-fixed:
  a claim grows whose class does not allow it:
    edits: [~PersistentVolumeClaim claim-fixed/data]
    stuck: {stage: apps, reason: ReconciliationFailed}
claim-class:
  a claim gets another class, and the old one leaves:
    edits: [+StorageClass claim-class-b, -StorageClass claim-class-a, ~PersistentVolumeClaim claim-class/data]
    deleted: [StorageClass claim-class-a]
    stuck: {stage: apps, reason: ReconciliationFailed}
storage-class:
  a StorageClass allows expansion:
    edits: [~StorageClass storage-class-a]
  it gets parameters:
    edits: [~StorageClass storage-class-a]
    stuck: {stage: base, reason: ReconciliationFailed}
binding:
  a RoleBinding gets another subject:
    edits: [~RoleBinding binding/team]
  it gets another role, and a Deployment of a later stage leaves:
    edits: [-Deployment binding/web, ~RoleBinding binding/team]
    stuck: {stage: base, reason: ReconciliationFailed}
stage-forced:
  a RoleBinding gets another role in a stage with force:
    edits: [~RoleBinding stage-forced/team]
    replaced: [RoleBinding stage-forced/team]
frozen:
  a ConfigMap changes and becomes immutable:
    edits: [~ConfigMap frozen/settings]
  it changes again:
    edits: [~ConfigMap frozen/settings]
    stuck: {stage: base, reason: ReconciliationFailed}
secret-type:
  a Secret's type is spelt out:
    edits: [~Secret secret-type/login]
  it changes:
    edits: [~Secret secret-type/login]
    stuck: {stage: base, reason: ReconciliationFailed}
crd-scope:
  a CRD's scope changes:
    edits: [~CustomResourceDefinition widgets.crd-scope.example.com]
    stuck: {stage: base, reason: ReconciliationFailed}
crd-version:
  a CRD drops its stored version:
    edits: [~CustomResourceDefinition widgets.crd-version.example.com]
    stuck: {stage: base, reason: ReconciliationFailed}
crd-rule:
  a field changes that a rule of its CRD holds still:
    edits: [~Widget crd-rule/one]
    stuck: {stage: apps, reason: ReconciliationFailed}
