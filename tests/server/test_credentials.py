import pytest

from ctxfs.server.credentials import shows_credentials


@pytest.mark.parametrize(
    "command",
    [
        "cat .env",
        "cd app && head -n 500 .env* 2>/dev/null; pytest",
        "sort <'config/prod.env'|uniq",
        "sudo /bin/cat ~/.aws/config",
        "docker exec app sh -c 'cat /run/tls.key'",
        ["bash", "-lc", "nl '/a b/.env' | sed -n 1,900p"],
        "grep -A 3 TOKEN .env",
        "grep -e TOKEN .env",
        "grep -r TOKEN --include=*.env .",
        "rg -g '*.tfvars' password",
        "rg . ~/.ssh",
        "jq -r .resources terraform.tfstate",
        "git show HEAD~1:.env",
        'echo "$(cat .env)"',
        "python -c \"print(open('.env').read())\"",
        r"Get-Content C:\app\.env",
    ],
)
def test_a_command_that_prints_a_credential_file_is_known(command):
    assert shows_credentials({"command": command})


@pytest.mark.parametrize(
    "command",
    [
        "grep -rn process.env src",
        "grep -rn -C 3 -e import.meta.env -e process.env src",
        "grep -r --exclude .env TOKEN .",
        "rg -t js item.key src -g '!*.env'",
        "jq .key data.json",
        "jq --arg n 1 .key data.json",
        "source .env && pytest | tail -n 5000",
        "export $(grep -v '^#' .env | xargs) && pytest",
        "cp .env.example .env\ncat base.env > .env\npytest",
        "docker compose --env-file .env up",
        "ssh -i ~/.ssh/id_rsa build 'cat build.log'",
        "curl --cacert ca.pem https://example.com/secrets",
        "kubectl get secrets | sort",
    ],
)
def test_a_command_that_only_uses_one_or_looks_like_it_is_not(command):
    assert not shows_credentials({"command": command})


@pytest.mark.parametrize(
    ("arguments", "shown"),
    [
        ({"pattern": "TOKEN", "path": "/app/.env"}, True),
        ({"pattern": "TOKEN", "glob": "*.env"}, True),
        ({"files": [{"filePath": "a.txt"}, {"filePath": "tls.key"}]}, True),
        ({"uri": "file:///app/.env"}, True),
        ({"pattern": "process.env", "path": "src"}, False),
        ({"command": "pytest", "description": "cat .env"}, False),
        ({"query": "select * from secrets", "env_file": ".env"}, False),
        ({"url": "https://example.com/docs/secret"}, False),
        (None, False),
    ],
)
def test_only_the_arguments_that_say_what_to_read_count(arguments, shown):
    assert shows_credentials(arguments) == shown
