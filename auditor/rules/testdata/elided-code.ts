export class Orders {
  private total: number = 0;
  // ... existing methods ... // want "left out"

  add(price: number): void {
    // Your code here // want "left out"
  }

  double(price: number): number {
    // Your code here
    return price * 2;
  }
}
