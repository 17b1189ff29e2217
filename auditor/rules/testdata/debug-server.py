from flask import Flask

app = Flask(__name__)
app.run(host="0.0.0.0", debug=True)  # want "debugger"
app.run(debug=settings.DEBUG)
job.run(debug=True)

create_app().run(host="0.0.0.0", debug=True)  # want "debugger"
asyncio.run(main(), debug=True)
