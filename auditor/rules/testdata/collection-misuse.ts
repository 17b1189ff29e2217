const sizes: number[] = parts.map(parseInt); // want "radix"
