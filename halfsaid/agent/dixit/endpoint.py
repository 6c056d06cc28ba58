"""The path by which the manual names `Endpoint`."""

from halfsaid.agent.llm.endpoint import Endpoint, EndpointError

__all__ = ["Endpoint", "EndpointError"]
