"""The machinery under every panel: requests and replies, controls, routes and guards."""
