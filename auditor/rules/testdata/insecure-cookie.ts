response.cookies.set("cart", id as string, { secure: false }); // want "plain HTTP"
response.cookies.set("cart", id, { secure: process.env.NODE_ENV === "production" } satisfies Options);
