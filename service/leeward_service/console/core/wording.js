// Numbers and times as people read them, in the browser's locale and time zone.

const clock = new Intl.DateTimeFormat(undefined, { timeStyle: "medium" });
const calendar = new Intl.DateTimeFormat(undefined, { dateStyle: "full" });
const share = new Intl.NumberFormat(undefined, { style: "percent", maximumSignificantDigits: 2 });

export const timeOfDay = (date) => clock.format(date);
export const moment = (date) => `${day(date)}, ${timeOfDay(date)}`;
export const percent = (value) => share.format(value);
export const count = (number, noun) => `${number.toLocaleString()} ${noun}${number === 1 ? "" : "s"}`;
export const pictureSize = ([width, height]) => `${width} × ${height}`;

export function day(date) {
  const today = new Date();
  const yesterday = new Date(today.getFullYear(), today.getMonth(), today.getDate() - 1);
  if (date.toDateString() === today.toDateString()) return "Today";
  return date.toDateString() === yesterday.toDateString() ? "Yesterday" : calendar.format(date);
}

export function duration(seconds) {
  const whole = Math.max(1, Math.round(seconds));
  if (whole < 60) return `${whole} s`;
  if (whole < 3600) return `${Math.floor(whole / 60)} min ${whole % 60} s`;
  return `${Math.floor(whole / 3600)} h ${Math.floor((whole % 3600) / 60)} min`;
}
