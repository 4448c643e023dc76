from datetime import date

from django.db import models


class Supplier(models.Model):
    name = models.CharField(max_length=50)

    def __str__(self):
        return self.name


class Product(models.Model):
    name = models.CharField(max_length=50)
    price = models.IntegerField()
    supplier = models.ForeignKey(Supplier, on_delete=models.CASCADE)
    cost = models.DecimalField(max_digits=8, decimal_places=2, default=1)
    added = models.DateField(default=date(2024, 1, 1))
    active = models.BooleanField(default=True)
    code = models.CharField(max_length=10, default="007")

    def __str__(self):
        return self.name
