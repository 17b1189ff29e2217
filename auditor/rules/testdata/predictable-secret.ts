const resetToken: string = Math.random().toString(36).slice(2); // want "predictable"
const delay: number = Math.random() * 100;

const apiKey: string = Array.from({ length: 32 }, () => Math.random().toString(36)[2]).join(""); // want "predictable"
