// Names that the console makes up, so that the user need not.

/** `base`, or the first of `base 2`, `base 3`, ... that is not taken. */
export function unusedName(base, taken, separator = " ") {
  let name = base;
  for (let number = 2; taken.includes(name); number++) name = `${base}${separator}${number}`;
  return name;
}

/** An id for a camera of this name: "Façade nord" gives "facade-nord". */
export function idFor(name, taken) {
  const words = name
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .toLowerCase()
    .match(/[a-z0-9]+/g);
  return unusedName(words?.join("-").slice(0, 56) ?? "camera", taken, "-");
}
