// Usage over time against the limit, from the points that src/reports/html/history.ts describes.
import { countOf, element, note } from "./elements.js";
import { amountText, figuresOf, numberText } from "./figures.js";

const [PEAK_LEVEL, PARTIAL] = [127, 128];
const HOUR = 3_600_000;
const DAY_FORMAT = new Intl.DateTimeFormat("en-GB", { day: "numeric", month: "short", timeZone: "UTC" });

export function dayText(time) {
  return DAY_FORMAT.format(new Date(time));
}

function trendText(trend, runsOut, resource) {
  if (trend === null) return "The trend is unknown: that takes two weeks of history with few gaps.";
  if (trend === 0) return "The daily peak does not rise or fall steadily.";
  const change = `The daily peak ${trend < 0 ? "falls" : "grows"} by about ${
    amountText(Math.abs(trend), resource)
  } a week`;
  return `${change}${runsOut ? `, and reaches the limit around ${dayText(runsOut)}` : ""}.`;
}

export function chartOf({ node, cluster: { history }, resource }) {
  if (history === undefined) return undefined;
  const chart = history.charts[resource.key][node.index];
  if (!chart) return note(`The history has nothing about ${resource.key} here.`);
  const [encoded, peak, peakHour, wholeHours, trend, runsOut] = chart;
  const { hours, hoursPerPoint, start } = history;
  const { limit, real } = figuresOf(node, resource);
  const ceiling = real?.amount ?? limit;
  const top = Math.max(peak, ceiling ?? 0) || 1;
  const points = Array.from(atob(encoded), (character) => character.charCodeAt(0));
  const dayAt = (hour) => dayText(start + hour * HOUR);

  /** One column for each point that is wanted. The plot is `hours` wide and 100 high. */
  const columns = (name, heightOf) => {
    const d = points.map((point, i) => {
      const [from, height] = [i * hoursPerPoint, heightOf(point)];
      return height > 0 ? `M${from} 100v${-height}H${Math.min(hours, from + hoursPerPoint)}V100z` : "";
    }).join("");
    return d && element("svg:path", { class: name, d });
  };
  const heightAt = (level) => 100 * level / PEAK_LEVEL * peak / top;
  const layers = {
    gap: columns("gap", (point) => point === PARTIAL ? 100 : 0),
    partial: columns("partial", (point) => heightAt(point - PARTIAL)),
    whole: columns("whole", (point) => point < PARTIAL ? heightAt(point) : 0),
  };
  const isComplete = wholeHours === hours;
  const when = `${dayAt(peakHour)}, ${new Date(start + peakHour * HOUR).toISOString().slice(11, 16)} UTC`;
  const summary = `Peak of ${isComplete ? "" : "at least "}${amountText(peak, resource)} on ${when}.`;
  const at = (amount) => `${100 * amount / top}%`;
  const plot = element(
    "div",
    { class: "plot", role: "img", "aria-label": `Usage from ${dayAt(0)} to ${dayAt(hours - 1)}. ${summary}` },
    element("svg:svg", { viewBox: `0 0 ${hours} 100`, preserveAspectRatio: "none" }, Object.values(layers)),
    ceiling !== null && element(
      "span",
      { class: "limit-line", style: { bottom: at(ceiling) } },
      element("span", {}, `${real ? "real capacity" : "limit"} ${numberText(ceiling)}`),
    ),
    peak > 0 &&
      element("span", { class: "peak", style: { left: `${100 * (peakHour + 0.5) / hours}%`, bottom: at(peak) } }),
  );
  const legend = Object.entries({
    whole: `the most in use in each ${hoursPerPoint === 1 ? "hour" : countOf(hoursPerPoint, "hour")}`,
    partial: "at least this much",
    gap: "no data",
  }).filter(([name]) => layers[name]).map(([name, text]) =>
    element("span", {}, element("span", { class: `swatch ${name}` }), text)
  );
  return element(
    "figure",
    { id: "chart" },
    element("figcaption", {}, element("strong", {}, summary), element("p", {}, trendText(trend, runsOut, resource))),
    plot,
    element("div", { class: "axis" }, [0, hours / 2, hours - 1].map((hour) => element("span", {}, dayAt(hour)))),
    element(
      "p",
      { class: "note row" },
      legend,
      !isComplete && element("span", {}, `${numberText(wholeHours)} of ${countOf(hours, "hour")} are fully known`),
    ),
  );
}
