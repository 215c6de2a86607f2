"""`dartlab serve`."""

from typing import Annotated

import typer

from dartlab.cli.output import progress, say

commands = typer.Typer()


@commands.command()
def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8400,
    host: Annotated[str, typer.Option(help="Any address but loopback demands a token.")] = "127.0.0.1",
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Do not open the web app.")] = False,
) -> None:
    """Run the web app and the HTTP API."""
    import logging
    import secrets
    import threading
    import webbrowser
    from contextlib import suppress

    from dartlab.server import listening
    from dartlab.server.access import TOKEN_VARIABLE, Policy, is_loopback

    policy = Policy.from_environment()
    with listening.listen(host, port) as listener:
        address, port = listener.getsockname()[:2]
        local = {"0.0.0.0": "127.0.0.1", "::": "[::1]"}.get(
            address, f"[{address}]" if ":" in address else address
        )
        shown = f"http://{local}:{port}/"
        if not is_loopback(address):
            progress(f"Listening on {address}, unencrypted. Every request needs the token.")
            policy = Policy(policy.token, policy.hosts | {host.lower()})
        if policy.token:
            progress(f"To sign in, open {shown}?token= followed by the value of {TOKEN_VARIABLE}.")
        elif not is_loopback(address):
            policy = Policy(secrets.token_urlsafe(32), policy.hosts)
            shown += f"?token={policy.token}"

        def announce() -> None:
            say(f"DartLab is at {shown}")
            progress("Press Ctrl+C to stop.")
            # A token would show in the browser's argv. A thread, since a terminal browser blocks.
            if not no_browser and not policy.token:
                threading.Thread(target=webbrowser.open, args=(shown,), daemon=True).start()

        logging.basicConfig(level=logging.WARNING, format="%(levelname)s %(name)s: %(message)s")
        with suppress(KeyboardInterrupt):
            listening.Server(policy, announce).run([listener])
