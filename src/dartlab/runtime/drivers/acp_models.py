"""The models of an ACP session, which agents offer as a config option or in the older `models` field."""

import msgspec

from dartlab.runtime.drivers.contract import Frame, Model


class ModelMenu(msgspec.Struct, frozen=True):
    current: str | None = None
    names: dict[str, str] = {}  # by id
    option_id: str | None = None

    def models(self) -> tuple[Model, ...]:
        return tuple(Model(key, name, key == self.current) for key, name in self.names.items())

    def request(self, model: str) -> tuple[str, Frame]:
        if self.option_id:
            return "session/set_config_option", {"configId": self.option_id, "value": model}
        return "session/set_model", {"modelId": model}


def read_menu(session: Frame) -> ModelMenu:
    for option in session.get("configOptions") or ():
        if "model" in (option.get("category"), option.get("id")):
            choices = [choice for group in option["options"] for choice in group.get("options", [group])]
            names = {choice["value"]: choice.get("name", choice["value"]) for choice in choices}
            return ModelMenu(option.get("currentValue"), names, option["id"])
    listed = session.get("models") or {}
    available = listed.get("availableModels", ())
    names = {model["modelId"]: model.get("name", model["modelId"]) for model in available}
    return ModelMenu(listed.get("currentModelId"), names)
