"""SQLAlchemy: maps classes to tables of SQLite, then inserts, queries and updates through the ORM."""
import random
import sys

from sqlalchemy import ForeignKey, create_engine, func, select
from sqlalchemy.orm import DeclarativeBase, Mapped, Session, mapped_column, relationship, selectinload


class Base(DeclarativeBase):
    pass


class Customer(Base):
    __tablename__ = "customer"
    id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str]
    city: Mapped[str] = mapped_column(index=True)
    orders: Mapped[list["Order"]] = relationship(back_populates="customer")


class Order(Base):
    __tablename__ = "order"
    id: Mapped[int] = mapped_column(primary_key=True)
    cents: Mapped[int]
    customer_id: Mapped[int] = mapped_column(ForeignKey("customer.id"), index=True)
    customer: Mapped[Customer] = relationship(back_populates="orders")


def main(scale: float) -> None:
    rng, engine, total = random.Random(5), create_engine("sqlite://"), 0
    Base.metadata.create_all(engine)
    for day in range(int(60 * scale)):
        with Session(engine) as session, session.begin():
            city = f"city {day}"
            session.add_all(Customer(name=f"c{i}", city=city, orders=[Order(cents=rng.randrange(9000)) for _ in range(4)])
                            for i in range(20))
            for customer in session.scalars(select(Customer).where(Customer.city == city).options(selectinload(Customer.orders))):
                customer.orders[0].cents += 1
                total += session.scalar(select(func.sum(Order.cents)).where(Order.customer == customer))
    print(total)


if __name__ == "__main__":
    main(float(sys.argv[1]) if len(sys.argv) > 1 else 1.0)
