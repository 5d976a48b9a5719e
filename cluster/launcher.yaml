# The training cluster on AWS machines, with no Kubernetes: `ray up cluster/launcher.yaml`.
cluster_name: faultlens
auth_mode: token
provider: {type: aws, region: us-east-1, cache_stopped_nodes: false}
auth: {ssh_user: ubuntu}
max_workers: 4
idle_timeout_minutes: 5

docker:
  container_name: faultlens
  head_image: your-registry/faultlens:0.1.0-cpu
  worker_image: your-registry/faultlens:0.1.0-cuda
  run_options:
    - --ulimit=nofile=65536
    - --env=FAULTLENS_HOME=s3://your-bucket/faultlens
    - --env=AWS_REGION=us-east-1
    # The bucket's credentials come from the instance profile.
    - --env=AWS_EC2_METADATA_DISABLED=false

head_node_type: head
available_node_types:
  head:
    max_workers: 0
    resources: {CPU: 0}
    node_config:
      InstanceType: m6i.xlarge
      IamInstanceProfile: {Name: your-profile}
      BlockDeviceMappings: &disk [{DeviceName: /dev/sda1, Ebs: {VolumeSize: 256}}]
  gpu:
    min_workers: 0
    max_workers: 4
    resources: {CPU: 4, GPU: 1}
    node_config:
      InstanceType: g5.xlarge
      IamInstanceProfile: {Name: your-profile}
      BlockDeviceMappings: *disk

# The images hold everything, and Ray's defaults would install other versions.
setup_commands: []
head_setup_commands: []
head_start_ray_commands:
  - ray stop
  - ray start --head --port=6379 --autoscaling-config=~/ray_bootstrap_config.yaml
  - python -m faultlens.distributed.limits ~/ray_bootstrap_config.yaml
