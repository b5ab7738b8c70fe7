// The reader's place in a view is kept in the browser's history entry, so that Back, Forward and Reload restore it.
history.scrollRestoration = "manual";

export function remember(name, value) {
  history.replaceState({ ...history.state, [name]: value }, "");
}

export function recall(name) {
  return history.state?.[name];
}

/** Returns false for a view that the reader has not been to. */
export function restorePlace() {
  if (recall("scroll") === undefined) return false;
  const [section, index] = recall("link") ?? [];
  document.getElementById(section)?.querySelectorAll("a")[index]?.focus({ preventScroll: true });
  scrollTo(0, recall("scroll"));
  return true;
}

export function rememberScroll() {
  remember("scroll", scrollY);
}

addEventListener("scrollend", rememberScroll);
addEventListener("click", ({ target }) => {
  const [link, section] = [target.closest("a"), target.closest("section[id]")];
  if (link === null) return;
  rememberScroll();
  remember("link", section && [section.id, [...section.querySelectorAll("a")].indexOf(link)]);
}, { capture: true });
