from django.contrib import admin
from django.utils.html import format_html

from .models import Product, Supplier


@admin.display(description="Action")
def edit(product):
    return format_html('<a href="{}/change/">Edit</a>', product.pk)


admin.site.register(Supplier, search_fields=["name"], ordering=["name"])
admin.site.register(
    Product,
    list_display=["name", "price", "cost", "added", "active", edit],
    search_fields=["name"],
    autocomplete_fields=["supplier"],
)
