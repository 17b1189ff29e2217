const lax = { httpOnly: true };
res.cookie("token", token, lax); // want "plain HTTP"
res.cookie("theme", theme); // want advice "plain HTTP"
res.cookie("token", token, { secure });
res.cookie("token", token, { ...defaults });
res.cookie("token", token, settings.cookie);

res.cookie("auth_method", method); // want advice "plain HTTP"
