// Client keys, the passphrase and the recovery key.

import { call, every, leave } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { agreed, ask, confirmed, dialog, form, NEW_PASSPHRASE, SECRET } from "../lib/forms.js";
import { button, card, copyable, empty, note, row } from "../lib/parts.js";
import { day, dotted } from "../lib/words.js";
import { recoveryKey } from "./gate.js";

const KEY = [
  { name: "label", label: "What the key is for", placeholder: "SillyTavern on the laptop" },
  { name: "ownPersona", label: "The front end sends its own persona", type: "check" },
  { name: "mine", label: "Only I use it, so a role-play shows that I am here", type: "check" },
  { name: "fiction", label: "It is for a role-play, to be kept apart from real life", type: "check" },
];

export function newKey(anima, made) {
  return form(KEY, {}, "Make a key", async ({ label, ...traits }) =>
    made((await call("CreateKey", { label, animaId: anima.id, traits })).key),
  );
}

function keyItem(key, refresh) {
  const reach = key.owner ? "reaches everything" : `speaks for ${key.person}`;
  const about = key.id === "home" ? "A new one takes its place in the home." : "Whatever uses it stops at once.";
  const revoke = () =>
    confirmed("Revoke this key?", about, "Revoke", () => call("RevokeKey", { id: key.id }).then(refresh));
  return h(
    ".item.split",
    h("", h("p", key.label || "Unnamed"), note(dotted(reach, `made ${day(key.createdAt)}`, key.id))),
    button("Revoke", revoke, "small"),
  );
}

function secrets() {
  const change = (values) =>
    call("ChangePassphrase", { secret: values.secret, newPassphrase: agreed(values) }).then(leave);
  async function replace({ secret }) {
    const made = await call("CreateSpare", { secret, spare: "SPARE_RECOVERY_KEY" });
    dialog("Your new recovery key", (close) => recoveryKey(made.secret, close));
  }
  return card(
    "Passphrase",
    { about: "Changing it signs everyone out. A new recovery key ends the old one." },
    row(
      button("Change the passphrase", () =>
        ask("Change the passphrase", [SECRET, ...NEW_PASSPHRASE], {}, "Change it", change),
      ),
      button("New recovery key", () => ask("New recovery key", [SECRET], {}, "Make it", replace)),
    ),
  );
}

export async function keys({ anima, refresh }) {
  const held = (await every("ListKeys", "keys")).filter((key) => key.owner || key.animaId === anima.id);
  const make = () =>
    dialog("New client key", (close) =>
      newKey(anima, (secret) => {
        close();
        refresh();
        dialog("Your new key", () => [copyable("API key", secret), note("It is shown this once.")]);
      }),
    );
  const list = (owner) =>
    h(
      ".list",
      held.filter((key) => key.owner === owner).map((key) => keyItem(key, refresh)),
    );
  const about = `Each reaches one person’s memories with ${anima.name}, and nothing else.`;
  const clients = held.some((key) => !key.owner)
    ? list(false)
    : empty("No front end has a key", "Make one for each, so that you can revoke them one by one.");
  return [
    card("Client keys", { about, actions: button("New key", make) }, clients),
    card("Owner keys", {}, list(true)),
    secrets(),
  ];
}
