// How a study's answers are named, drawn and keyed.

export const CANNOT = "cannot";

const known = new Map();

export class Scale {
  #relevantFrom;

  // Equal scales are one object, so that controls are rebuilt only for another.
  static of(stored) {
    const text = JSON.stringify(stored);
    if (!known.has(text)) known.set(text, new Scale(stored));
    return known.get(text);
  }

  constructor({ grades, relevant_from }) {
    this.#relevantFrom = relevant_from;
    const sorted = grades.toSorted((a, b) => a.value - b.value);
    this.lowest = sorted[0].value;
    this.highest = sorted.at(-1).value;
    // Grades that are not all digits are keyed by their place on the scale: 1 to 9, then 0.
    const ownDigits = this.lowest >= 0 && (this.highest <= 9 || sorted[9]?.value === 9);
    this.binary = sorted.length === 2;
    this.grades = sorted.map(({ value, name }, place) => ({
      value,
      name,
      key: (ownDigits ? "0123456789"[value] : "1234567890"[place]) ?? "",
      ...this.#look(value),
    }));
    this.answers = [...this.grades, { value: CANNOT, name: "Cannot judge", key: "X", shape: "?", tone: "cannot" }];
  }

  #look(value) {
    if (value === this.highest) return { shape: "✓", tone: "good" };
    if (value === this.lowest) return { shape: "✕", tone: "bad" };
    return value >= this.#relevantFrom ? { shape: "◐", tone: "fair" } : { shape: "△", tone: "poor" };
  }

  has(grade) {
    return this.grades.some(({ value }) => value === grade);
  }

  describe(answer) {
    const unknown = { value: answer, name: `Grade ${answer}`, shape: "•", tone: "cannot" };
    return this.answers.find(({ value }) => value === answer) ?? unknown;
  }

  label(answer) {
    const { shape, name } = this.describe(answer);
    return `${shape} ${name}`;
  }

  gradeForDigit(digit) {
    return this.grades.find(({ key }) => key === digit)?.value;
  }

  // `by` is 1 or -1. Without a grade to start from, it gives that end of the scale.
  step(grade, by) {
    const place = this.grades.findIndex(({ value }) => value === grade);
    if (place < 0) return by > 0 ? this.highest : this.lowest;
    return this.grades[place + by]?.value ?? grade;
  }

  opposite(grade) {
    return grade >= this.#relevantFrom && grade !== this.lowest ? this.lowest : this.highest;
  }
}
