
class Optimizer {
  /** @abstract */
  merge() {
    throw new Error("not implemented yet");
  }
}
