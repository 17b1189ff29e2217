const sizes: number[] = parts.map(parseInt); // want "radix"

Optional.ofNullable(text).map(parseInt);
