export const VERDICTS = { known: "Known", stranger: "Stranger", uncertain: "Uncertain" };

/** Never 100%: no verdict is certain. */
export const percent = (probability) => `${(Math.min(probability, 0.999) * 100).toFixed(1)}%`;

export const who = ({ person, verdict }) => person?.name ?? VERDICTS[verdict];

export const clock = (time) => new Date(time).toLocaleTimeString([], { timeStyle: "medium" });

export function when(time) {
  const date = new Date(time);
  if (date.toDateString() === new Date().toDateString()) return `Today, ${clock(time)}`;
  return date.toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
}

export function duration(since, until) {
  const seconds = Math.max(1, Math.round((new Date(until) - new Date(since)) / 1000));
  return seconds < 120 ? `${seconds} s` : `${Math.round(seconds / 60)} min`;
}

export const counted = (count, one, several = `${one}s`) => `${count.toLocaleString()} ${count === 1 ? one : several}`;

export const sentence = (text) => text[0].toUpperCase() + text.slice(1).replace(/\.?$/, ".");

export const lastSeen = ({ last_seen: seen }) => (seen ? `${when(seen.time)} at ${seen.camera}` : "Not seen yet");
