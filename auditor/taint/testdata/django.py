from django import forms
from django.db import connection
from django.http import FileResponse, HttpResponse
from django.shortcuts import redirect
from django.utils.html import format_html
from django.utils.safestring import mark_safe
from django.views.generic import ListView


class Search(forms.Form):
    text = forms.CharField()
    order = forms.ChoiceField(choices=[("a", "a")])


def search(request):
    form = Search(request.GET)
    if form.is_valid():
        Item.objects.raw("SELECT * FROM item ORDER BY " + form.cleaned_data["order"])
        Item.objects.raw("SELECT * FROM item WHERE a = '%s'" % form.cleaned_data["text"])  # want "sql-injection"
    Item.objects.filter(name=request.GET["name"])
    Item.objects.extra(where=[f"name = '{request.GET['name']}'"])  # want "sql-injection"
    mark_safe(request.META["HTTP_USER_AGENT"])  # want "html-injection"
    HttpResponse(request.GET["name"], content_type="text/csv")
    redirect("item", name=request.GET["name"])
    redirect(request.path)
    return HttpResponse(format_html("<b>{}</b>", request.GET["name"]))


def download(request, filename, pk):
    open(f"reports/{pk}")
    return FileResponse(open(f"reports/{filename}", "rb"))  # want "path-traversal"


class Items(ListView):
    def get_queryset(self):
        with connection.cursor() as cursor:
            cursor.execute(self.request.GET["query"])  # want "sql-injection"
