"""The agent loop. It knows neither Slack nor OpenAI, only the protocols in `ports`."""
