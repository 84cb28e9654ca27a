"""The errors are worded after each provider's documentation, or after reports of its API."""

import pytest

from fetchproof.benchmark.subjects.endpoints import api_failure

QUOTA = "You exceeded your current quota, please check your plan and billing details."


@pytest.mark.parametrize(
    ("message", "status", "ending"),
    [
        (f'{{"message": "{QUOTA}", "code": "insufficient_quota"}}', 429, "bad_credential"),
        (f'{{"message": "{QUOTA}", "status": "RESOURCE_EXHAUSTED"}}', 429, "rate_limited"),
        ("Credit balance is too low", 400, "bad_credential"),
        ("API key not valid. Please pass a valid API key.", 400, "bad_credential"),
        ("anything", 401, "bad_credential"),
        ("Insufficient credits", 402, "bad_credential"),
        ("permission_error: Your API key does not have permission to use the resource", 403, "bad_credential"),
        ("Your chosen model requires moderation and your input was flagged", 403, "crashed"),
        ("<title>Attention Required! | Cloudflare</title>", 403, "api_error"),
        ("unexpected status 403 Forbidden, url: http://127.0.0.1:42900/v1", None, "api_error"),
        ("error sending request for url http://127.0.0.1:401/v1", None, "api_error"),
        ("exceeded retry limit, last status: 429", None, "rate_limited"),
        ("Too many tokens, please wait before trying again.", 429, "rate_limited"),
        ("The model does not exist", 404, "missing_program"),
        ("prompt is too long: 345320 tokens > 199999 maximum", 400, "crashed"),
        ("request_too_large", 413, "crashed"),
        ("The input token count (1200000) exceeds the maximum number of tokens allowed (1048576).", 400, "crashed"),
        ("This model's maximum context length is 8192 tokens.", 400, "crashed"),
        ("Codex ran out of room in the model's context window.", None, "crashed"),
        ("No capacity for this context window", 503, "api_error"),
        ("overloaded_error", 529, "api_error"),
        ("Input validation error: `inputs` tokens + `max_new_tokens` must be <= 4097", 422, "crashed"),
        ("The decoder prompt (length 5000) is longer than the maximum model length of 4096.", 400, "crashed"),
        ("Your request exceeded model token limit: 8192", 400, "crashed"),
        ("Input tokens exceed the configured limit of 272000 tokens.", 400, "crashed"),
        ("Context size has been exceeded.", 500, "crashed"),
        ("Incomplete response returned, reason: max_output_tokens", None, "crashed"),
        ("Invalid value for max_output_tokens: must be >= 16", 400, "api_error"),
        ("Request too large on tokens per minute (TPM): Limit 6000, Requested 9000", 413, "rate_limited"),
        ("Output blocked by content filtering policy", 400, "crashed"),
        ("Insufficient balance. Please recharge.", 429, "bad_credential"),
        ("Your account is not active, please check your billing details", 429, "bad_credential"),
        ('{"type": "authentication_error", "message": "invalid x-api-key"}', None, "bad_credential"),
        ('<html><input name="csrf_token">JavaScript is disabled', 403, "api_error"),
        ("This organization has been disabled.", 400, "bad_credential"),
        ("You have reached your specified API usage limits.", 400, "bad_credential"),
        ("User location is not supported for the API use.", 400, "bad_credential"),
        (
            "Invalid 'messages[0].content': string too long. Expected a string with maximum length 1048576",
            400,
            "crashed",
        ),
        ("Invalid 'tools[69].name': string too long.", 400, "api_error"),
        ("Moderation service unavailable", None, "api_error"),
        ("small is not a valid model ID", 400, "missing_program"),
    ],
)
def test_an_apis_error_is_told_by_its_status_and_its_words(message, status, ending):
    assert api_failure(message, status)[0] == ending
