const resetToken: string = Math.random().toString(36).slice(2); // want "predictable"
const delay: number = Math.random() * 100;
