// The HTTP API. The token stays in this origin's storage: a cookie would go to every port of the host.

export const TOKEN = "claimstream.token";

export function query(values) {
  const pairs = Object.entries(values).flatMap(([name, value]) => [value].flat().map((each) => [name, each]));
  const text = new URLSearchParams(pairs.filter(([, value]) => value !== "" && value != null)).toString();
  return text && `?${text}`;
}

export async function request(method, path, body) {
  const token = localStorage.getItem(TOKEN);
  const [type, sent] = body instanceof Blob ? ["octet-stream", body] : ["json", body && JSON.stringify(body)];
  const headers = body ? { "Content-Type": `application/${type}` } : {};
  if (token) headers.Authorization = `Bearer ${token}`;
  const response = await fetch(`api/${path}`, { method, headers, body: sent }).catch(() => {
    throw new Error("The desk is not answering. Is “claimstream serve” still running?");
  });
  if (response.ok) return response;
  if (response.status === 401) {
    // A proxy may know who this is without the token, or a new token may have come meanwhile.
    if (token && token === localStorage.getItem(TOKEN)) localStorage.removeItem(TOKEN);
    if (token !== localStorage.getItem(TOKEN)) return request(method, path, body);
    const [, realm] = response.headers.get("WWW-Authenticate")?.match(/realm="(\w+)"/) ?? [];
    dispatchEvent(new CustomEvent("unauthorised", { detail: realm }));
  }
  const { error } = await response.json().catch(() => ({}));
  throw Object.assign(new Error(error ?? `The desk answered ${response.status}.`), {
    status: response.status,
  });
}

export async function send(method, path, body) {
  const response = await request(method, path, body);
  return response.status === 204 ? null : response.json();
}

export const get = (path, values = {}) => send("GET", path + query(values));

/** Tells the view to load its data again. */
export const reload = () => dispatchEvent(new Event("changed"));
