"""ctxfs as a service: stateless Streamable HTTP, where a bearer token opens one workspace."""
