"""The Ray Serve application: an ingress, a NER deployment and a causal deployment."""
