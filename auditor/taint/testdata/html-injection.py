from flask import render_template_string, request


def greet():
    name = request.args["name"]
    render_template_string(f"<p>{name}</p>")  # want "template-injection"
    render_template_string("<p>{{ name }}</p>", name=name)
    print(f"<p>{name}</p>")
    if is_known():
        return f"<p>{escape(name)}</p>"
    return f"<h1>Hello {name}</h1>"  # want advice "markup"
