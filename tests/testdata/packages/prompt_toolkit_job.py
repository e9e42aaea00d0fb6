from prompt_toolkit import PromptSession
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.output import DummyOutput

with create_pipe_input() as keys:
    keys.send_text("world\x01hello \r")  # Ctrl-A goes to the start of the line
    print(PromptSession(input=keys, output=DummyOutput()).prompt())
