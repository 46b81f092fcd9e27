import { TOKEN, get } from "../api.js";
import { h, page } from "../dom.js";
import { field, form, input, password } from "../forms.js";
import { startSession } from "../reviewer.js";

const button = () => h("p", h("button.primary", "Sign in"));

function withToken() {
  async function submit(data) {
    const token = data.get("token").trim();
    const wrong = new Error("That is not this desk's token.");
    if (!/^[!-~]+$/.test(token)) throw wrong;
    localStorage.setItem(TOKEN, token);
    await get("status").catch((error) => {
      if (error.status === 401) throw wrong;
    });
    dispatchEvent(new Event("identity"));
  }
  const fields = form(submit, field("Token", password("token", { autofocus: true })), button());
  return page("Sign in", "Ask whoever runs this desk for its token.", h(".card", fields));
}

function withPassword() {
  const fields = form(
    (data) => startSession(data.get("name"), data.get("password")),
    field(
      "Name",
      input("name", { required: true, maxlength: 100, autofocus: true, autocomplete: "username" }),
    ),
    field("Password", password("password")),
    button(),
  );
  const advice = "An administrator of this desk can give you an account, or a new password.";
  return page("Sign in", advice, h(".card", fields));
}

export const signIn = (realm) => ({ element: h(".slim", realm === "token" ? withToken() : withPassword()) });
