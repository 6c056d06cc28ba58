"""The released import path of `Endpoint`."""

from halfsaid.agent.llm.endpoint import Endpoint, EndpointError

__all__ = ["Endpoint", "EndpointError"]
